"""The Elasticsearch and OpenSearch engine."""
