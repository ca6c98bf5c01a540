"""Runs attempts in processes of their own: on this machine (`local`) or on a Ray cluster (`cluster`)."""
