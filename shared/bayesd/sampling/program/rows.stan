{% block data %}
int N;
{% endblock %}
