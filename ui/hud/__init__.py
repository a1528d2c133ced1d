"""What is shown over the 3D view: the heads-up display (HUD) and floating panels."""
