"""Results as text, as offline pages, and the filters that all templates use."""
