cmake_minimum_required(VERSION 3.25)
project(decide LANGUAGES CXX)

find_package(winnow 0.1 REQUIRED)
add_executable(decide decide.cpp)
target_link_libraries(decide PRIVATE winnow::winnow)
