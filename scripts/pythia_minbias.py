"""Writes minimum-bias collisions from Pythia 8 in HepMC3's text format, for `winnow simulate --hepmc`.

    pip install --only-binary :all: pythia8mc pyhepmc
    python3 scripts/pythia_minbias.py 8000 collisions.hepmc
    winnow simulate --hepmc collisions.hepmc -n 1000 --output-file events.mdf

An event takes 7.6 collisions on average.
"""

import argparse

import pyhepmc
import pythia8mc

SETTINGS = [
    "Beams:eCM = 14000",
    "SoftQCD:all = on",
    "Print:quiet = on",
    "Random:setSeed = on",
    # What lives longer than 1 mm is left to winnow, which knows the field and the material.
    "ParticleDecays:limitTau0 = on",
    "ParticleDecays:tau0Max = 1",
]
BEAM = 4


def convert(record: pythia8mc.Event, number: int) -> pyhepmc.GenEvent:
    """The hadrons, leptons and photons, with their decays. Partons and strings become one vertex."""
    event = pyhepmc.GenEvent(pyhepmc.Units.GEV, pyhepmc.Units.MM)
    event.event_number = number
    collision = pyhepmc.GenVertex()
    event.add_vertex(collision)
    decays: dict[int, pyhepmc.GenVertex] = {}
    for index in range(1, record.size()):
        source = record[index]
        status = source.statusHepMC()
        if status not in (1, 2, BEAM):
            continue
        particle = pyhepmc.GenParticle((source.px(), source.py(), source.pz(), source.e()), source.id(), status)
        if status == BEAM:
            collision.add_particle_in(particle)
            continue
        decays.get(source.mother1(), collision).add_particle_out(particle)
        if not source.isFinal():
            decays[index] = pyhepmc.GenVertex((source.xDec(), source.yDec(), source.zDec(), source.tDec()))
            decays[index].add_particle_in(particle)
            event.add_vertex(decays[index])
    return event


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("collisions", type=int)
    parser.add_argument("output")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    pythia = pythia8mc.Pythia("", False)
    for setting in [*SETTINGS, f"Random:seed = {arguments.seed}"]:
        pythia.readString(setting)
    pythia.init()
    with pyhepmc.open(arguments.output, "w", precision=7) as output:
        for number in range(arguments.collisions):
            while not pythia.next():
                pass
            output.write(convert(pythia.event, number))


if __name__ == "__main__":
    main()
