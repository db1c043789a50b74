// Gojdoctor says what is wrong with a JVM, be it govmd or HotSpot.
package main

import (
	"govm/tools/command"
	"govm/tools/doctor"
)

func main() { command.Main(doctor.Tool()) }
