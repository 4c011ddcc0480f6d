"""Runs the generator that lies beside this file, whichever other one Python could find."""

from winnow_config.__main__ import main

main()
