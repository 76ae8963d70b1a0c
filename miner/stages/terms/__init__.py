"""From documents to a glossary."""
