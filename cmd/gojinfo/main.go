// Gojinfo does what the JDK's jinfo does, for govmd and HotSpot.
package main

import (
	"govm/tools/command"
	"govm/tools/jinfo"
)

func main() { command.Main(jinfo.Tool()) }
