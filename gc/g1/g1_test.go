package g1_test

import (
	"testing"

	"govm/gc"
	"govm/gc/collectors"
	"govm/gc/gctest"
)

func TestSuite(t *testing.T) {
	gctest.Suite{Factory: collectors.New, Config: gctest.Config(gc.G1, 16<<20)}.Run(t)
}

func BenchmarkG1(b *testing.B) {
	config := gc.DefaultConfig()
	config.Collector, config.CPUs = gc.G1, 2
	gctest.Benchmark(b, collectors.New, config)
}
