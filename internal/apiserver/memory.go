package apiserver

import "runtime/debug"

// leaveHeadroom lowers Go's soft limit on memory, which the chart sets to the container's hard limit.
// The container is also charged for the program's code, and the heap overshoots while a collection runs.
func leaveHeadroom() {
	const unchanged = -1
	debug.SetMemoryLimit(debug.SetMemoryLimit(unchanged) / 4 * 3)
}
