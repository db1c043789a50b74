// Package cycle finds deadlocks: the cycles of a graph in which each node leads to at most one other.
package cycle

import "slices"

// Find returns each cycle once, in the order of its edges. next gives the zero value for a node that leads nowhere.
func Find[Node comparable](nodes []Node, next func(Node) Node) (cycles [][]Node) {
	var none Node
	visited := make(map[Node]bool, len(nodes))
	var path []Node
	for _, node := range nodes {
		for path = path[:0]; node != none && !visited[node]; node = next(node) {
			visited[node], path = true, append(path, node)
		}
		if start := slices.Index(path, node); start >= 0 {
			cycles = append(cycles, slices.Clone(path[start:]))
		}
	}
	return cycles
}
