// Gojstat does what the JDK's jstat does, for govmd and HotSpot.
package main

import (
	"govm/tools/command"
	"govm/tools/jstat"
)

func main() { command.Main(jstat.Tool()) }
