{# The map of mean_effects.py to the coefficients, which needs the covariances of some terms. #}
{% block data %}
matrix[N_coef, N_coef] rest;
{% for t, covariance in covariances %}
int N_loading_{{ t }};
matrix[N_coef, N_loading_{{ t }}] loading_{{ t }};
{% endfor %}
{% endblock %}

{% block model %}
// The data cannot tell the coefficients from the mean of a few levels' effects, so they share its covariance.
vector[N_coef] noise_sd = sqrt(1 + variance_shares * growth);
matrix[N_coef, N_coef] coef_cov = rest .* (noise_sd * noise_sd');
{% for t, covariance in covariances %}
coef_cov += tcrossprod(loading_{{ t }} * diag_pre_multiply({{ covariance.sd }}, {{ covariance.correlation_root }}));
{% endfor %}
matrix[N_coef, N_coef] spread = cholesky_decompose(coef_cov .* (1e-9 * identity_matrix(N_coef) + 1));
vector[N_coef] shrinkage = inv_sqrt(1 - prior_shares + (prior_shares' * square(spread))');
target += sum(log(diagonal(spread) .* shrinkage));
x[N_hyper + 1:N_hyper + N_coef] = drift * hyper + bend * expm1(hyper) + coef_root * (spread * (shrinkage .* z_coef));
free = center + x[1:N_hyper + N_coef];
{% endblock %}
