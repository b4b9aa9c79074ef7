{# The map of transport.py from z to the scalar parameters, before their bounds. #}
{% block functions %}
// An increasing map that gives each hyperparameter its skew and tails. Its log slope is the Jacobian.
vector warp_lp(vector w, data array[] vector warp) {
  vector[rows(w)] t = asinh(w), below = warp[4] .* exp(-2 * t), above = warp[5] .* exp(2 * t);
  target += sum(log(warp[2] + (warp[3] + 2 * (below + above)) ./ sqrt(1 + square(w))));
  return warp[1] + warp[2] .* w + warp[3] .* t - below + above;
}
{% endblock %}

{% block data %}
// The change of variables. It is exact whatever these numbers are: poor ones cost only speed.
int N_hyper, N_coef, N_x;
vector[N_hyper + N_coef] center;
matrix[N_hyper, N_hyper] hyper_root;
array[5] vector[N_hyper] warp;
matrix[N_coef, N_coef] coef_root;
matrix[N_coef, N_hyper] drift, bend, variance_shares;
vector[N_coef] prior_shares;
{% if curved %}
matrix[N_hyper + N_coef, 2 * N_hyper] parabolas;
{% endif %}
{% endblock %}

{% block parameters %}
vector[N_hyper] z_hyper;  // each z is close to standard normal under the posterior
vector[N_coef] z_coef;
{% endblock %}

{% block model %}
// From z to the hyperparameters, such as SDs{{ ", and then to the coefficients, whose spread grows with the variances" if with_coefficients }}.
{% if curved %}
vector[N_hyper] w = hyper_root * z_hyper;
vector[N_hyper + N_coef] curved = parabolas * append_row(w, square(w));  // how they follow a structure's parameters
vector[N_hyper] hyper = warp_lp(w, warp) + head(curved, N_hyper), growth = expm1(2 * hyper);
{% else %}
vector[N_hyper] w = hyper_root * z_hyper, hyper = warp_lp(w, warp), growth = expm1(2 * hyper);
{% endif %}
{% if with_coefficients %}
vector[N_coef] spread = inv_sqrt(prior_shares + (1 - prior_shares) ./ (1 + variance_shares * growth)){{ " .* exp(tail(curved, N_coef))" if curved }};
target += sum(log(spread));
{% endif %}
vector[N_x] x = rep_vector(0, N_x);  // all that is mapped so far, as distances from `center`
x[1:N_hyper] = hyper;
{% if with_coefficients %}
x[N_hyper + 1:N_hyper + N_coef] = drift * hyper + bend * expm1(hyper) + coef_root * (spread .* z_coef);
{% endif %}
vector[N_hyper + N_coef] free = center + x[1:N_hyper + N_coef];
{% endblock %}
