// Package tools has a package for each diagnostic tool and for what they share. Its own tests
// drive the real binaries against HotSpot and against the attach server on a fake VM.
package tools

import (
	"govm/tools/command"
	"govm/tools/doctor"
	"govm/tools/jcmd"
	"govm/tools/jinfo"
	"govm/tools/jmap"
	"govm/tools/jps"
	"govm/tools/jstack"
	"govm/tools/jstat"
	"govm/tools/jstatd"
	"govm/tools/jtop"
)

// All describes every tool, for the manual and for gojtools. A tool's own binary links only its own package.
func All() []*command.Tool {
	return []*command.Tool{
		jps.Tool(), jstat.Tool(), jmap.Tool(), jinfo.Tool(), jstack.Tool(), jcmd.Tool(), jtop.Tool(), jstatd.Tool(),
		doctor.Tool(),
	}
}
