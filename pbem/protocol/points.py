"""Half points in words. Bids and the rules count in halves, so that the numbers stay whole."""


def in_points(half_points: int) -> str:
    return f"{'-' * (half_points < 0)}{abs(half_points) // 2}{'.5' * (half_points % 2)}"
