package z_test

import (
	"testing"

	"govm/gc"
	"govm/gc/collectors"
	"govm/gc/gctest"
)

func TestZ(t *testing.T) {
	gctest.Suite{Factory: collectors.New, Config: gctest.Config(gc.Z, 16<<20)}.Run(t)
}

func BenchmarkZ(b *testing.B) {
	config := gc.DefaultConfig()
	config.Collector, config.CPUs = gc.Z, 2
	gctest.Benchmark(b, collectors.New, config)
}
