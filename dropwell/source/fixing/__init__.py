"""The search for one small change that removes a finding. It starts in `search.py`."""
