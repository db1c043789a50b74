package serial_test

import (
	"testing"

	"govm/gc"
	"govm/gc/collectors"
	"govm/gc/gctest"
)

func TestSerial(t *testing.T) {
	gctest.Suite{Factory: collectors.New, Config: gctest.Config(gc.Serial, 16<<20)}.Run(t)
}

func TestParNew(t *testing.T) {
	gctest.Suite{Factory: collectors.New, Config: gctest.Config(gc.ParNew, 16<<20)}.Run(t)
}

func BenchmarkSerial(b *testing.B) {
	config := gc.DefaultConfig()
	config.Collector = gc.Serial
	gctest.Benchmark(b, collectors.New, config)
}

func BenchmarkParNew(b *testing.B) {
	config := gc.DefaultConfig()
	config.Collector, config.CPUs = gc.ParNew, 2
	gctest.Benchmark(b, collectors.New, config)
}
