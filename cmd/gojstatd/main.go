// Gojstatd serves the JVMs of a host to the other tools and to Prometheus.
package main

import (
	"govm/tools/command"
	"govm/tools/jstatd"
)

func main() { command.Main(jstatd.Tool()) }
