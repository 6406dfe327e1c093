"""Marking a class: submissions in, and marks, reports and gradebooks out."""
