// Package collectors makes the collector that a configuration selects.
package collectors

import (
	"fmt"

	"govm/gc"
	"govm/gc/cms"
	"govm/gc/g1"
	"govm/gc/parallel"
	"govm/gc/serial"
	"govm/gc/z"
)

// New resolves the configuration, reserves the heap, sets heap.Phase and returns the collector. It calls no method
// of the host. A process has one collector at a time.
func New(config gc.Config, host gc.Host, events *gc.Events) (gc.Collector, error) {
	if err := config.Resolve(); err != nil {
		return nil, err
	}
	switch config.Collector {
	case gc.Serial, gc.ParNew:
		return serial.New(&config, host, events)
	case gc.Parallel:
		return parallel.New(&config, host, events)
	case gc.CMS:
		return cms.New(&config, host, events)
	case gc.G1:
		return g1.New(&config, host, events)
	case gc.Z:
		return z.New(&config, host, events)
	default:
		return nil, fmt.Errorf("-XX:+%s is not supported", config.Describe().Flag)
	}
}
