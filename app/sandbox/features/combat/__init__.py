"""Stances, attacks, spells, monsters and death."""
