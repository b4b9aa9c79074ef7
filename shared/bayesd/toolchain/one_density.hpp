// Included ahead of each of bayesd's own programs. Stan compiles a model block 16 times: for two containers and two
// scalars, with and without constants and the Jacobian. NUTS needs one of those, so this class takes the place of the
// program's base class and answers every call with that one.
#include <stan/model/model_header.hpp>

namespace stan::model {

template <typename Program>
class one_density : public model_base_crtp<one_density<Program>> {
  const Program& program() const { return static_cast<const Program&>(*this); }

 public:
  using model_base_crtp<one_density>::model_base_crtp;

  // Always without constants: the sampler asks for them only to see whether a starting point's density is finite.
  template <bool propto, bool jacobian, typename T>
  T log_prob(Eigen::Matrix<T, -1, 1>& z, std::ostream* messages) const {
    if constexpr (!jacobian) {
      throw std::logic_error("This program was compiled for sampling, which includes the Jacobian.");
    } else if constexpr (std::is_same_v<T, double>) {
      math::nested_rev_autodiff tape;
      math::vector_v variables = z;
      return log_prob<true, true>(variables, messages).val();
    } else {
      return program().template log_prob<true, true>(z, messages);
    }
  }

  template <bool propto, bool jacobian, typename T>
  T log_prob(std::vector<T>& z, std::vector<int>&, std::ostream* messages) const {
    Eigen::Matrix<T, -1, 1> column = math::to_vector(z);
    return log_prob<propto, jacobian>(column, messages);
  }

  template <typename... Arguments>
  void write_array(Arguments&... arguments) const {
    program().write_array(arguments...);
  }
};

}  // namespace stan::model

#define model_base_crtp one_density
