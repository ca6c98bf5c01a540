"""Finds an agent by its name: built in, a preset, declared by the caller, or work that was produced elsewhere."""

from evaluator.suite.agents.agent import Agent, check_agent
from evaluator.suite.agents.finding import find_agent

__all__ = ["Agent", "check_agent", "find_agent"]
