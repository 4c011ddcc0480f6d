// The parts of Eigen that winnow uses.
#pragma once

// Eigen's SIMD code sums in an order that depends on the processor, and fuses multiplications with additions.
#define EIGEN_DONT_VECTORIZE
#include <Eigen/Cholesky>
#include <Eigen/Geometry>
