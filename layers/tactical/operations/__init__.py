"""Operations: tasks of several steps, for which a tactic takes units out of their squads."""
