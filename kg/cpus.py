"""How much of the machine this process may use."""


def usable_cpus() -> int:
    """Counts the affinity mask and a container's quota, which `os.cpu_count` ignores."""
    from joblib import cpu_count

    return int(cpu_count())
