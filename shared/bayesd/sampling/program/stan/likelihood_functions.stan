#kernels
#include tails.stan
