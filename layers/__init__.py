"""The three layers that decide: strategic, tactical and reactive."""
