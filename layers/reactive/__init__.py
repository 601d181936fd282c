"""The reactive layer: scripted behaviour that runs the economy and carries out missions."""
