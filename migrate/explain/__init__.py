"""Answers about models and rules that write nothing: inspection, differences and the list of rules."""
