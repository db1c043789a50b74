// Package timezone holds the natives with which java.util.TimeZone finds the system's zone.
package timezone

import (
	"os"
	"time"

	"govm/runtime/vm"
)

// Register adds the package's natives to the table.
func Register(table vm.Natives) { table["java/util/TimeZone"] = timeZone }

func timeZone(m vm.Methods) {
	m.Add("getSystemTimeZoneID(Ljava/lang/String;)Ljava/lang/String;", func(t *vm.Thread, _ vm.Args) vm.Value {
		var name string
		if t.Blocked(func() { name = systemZone(os.Getenv("TZ"), "/") }); name == "" {
			return vm.Null
		}
		return t.NewPlatformString(name).Value()
	})
	m.Add("getSystemGMTOffsetID()Ljava/lang/String;", func(t *vm.Thread, _ vm.Args) vm.Value {
		return t.NewString(offsetZone(os.Getenv("TZ"), time.Now())).Value()
	})
}
