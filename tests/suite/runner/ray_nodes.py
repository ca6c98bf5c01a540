"""A Ray cluster of two nodes with one processor each. It prints its address, and a line of input kills a node."""

import sys

from ray.cluster_utils import Cluster

NODE = {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 80 << 20, "node_ip_address": "127.0.0.1"}
QUICK_TO_MISS_A_NODE = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500}

cluster = Cluster()
cluster.add_node(**NODE, include_dashboard=False, _system_config=QUICK_TO_MISS_A_NODE)
second = cluster.add_node(**NODE)
print(cluster.address, flush=True)
sys.stdin.readline()
cluster.remove_node(second, allow_graceful=False)
print("killed", flush=True)
sys.stdin.readline()
