// Package timezone holds the natives with which java.util.TimeZone finds the system's zone.
package timezone

import (
	"os"
	"time"

	"govm/runtime/env"
)

// Register adds the package's natives to the table.
func Register(table env.Natives) { table["java/util/TimeZone"] = timeZone }

func timeZone(m env.Methods) {
	m.Add("getSystemTimeZoneID(Ljava/lang/String;)Ljava/lang/String;", func(t *env.Thread, _ env.Args) env.Value {
		var name string
		t.Blocked(func() { name = systemZone(os.Getenv("TZ"), "/") })
		if name == "" {
			return env.Null
		}
		return t.NewPlatformString(name).Value()
	})
	m.Add("getSystemGMTOffsetID()Ljava/lang/String;", func(t *env.Thread, _ env.Args) env.Value {
		return t.NewString(offsetZone(os.Getenv("TZ"), time.Now())).Value()
	})
}
