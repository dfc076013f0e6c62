"""Following targets through an analyst's own footage."""
