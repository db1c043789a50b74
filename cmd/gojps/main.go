// Gojps does what the JDK's jps does, for govmd and HotSpot.
package main

import (
	"govm/tools/command"
	"govm/tools/jps"
)

func main() { command.Main(jps.Tool()) }
