"""Thin rclpy nodes, and the table of which nodes make each graph."""
