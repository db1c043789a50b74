package jps

import (
	"errors"

	"govm/attach/discover"
	"govm/tools/output"
)

type listed struct {
	PID       int     `json:"pid"`
	Main      *string `json:"main"`
	Arguments *string `json:"arguments"`
	VMOptions *string `json:"vm_options"`
	VMFlags   *string `json:"vm_flags"`
	Error     *string `json:"error"`
}

// Write lists JVMs for scripts. Without commandLines, those are null.
func Write(w *output.Writer, jvms []discover.JVM, commandLines bool) error {
	var rows []listed
	for _, jvm := range jvms {
		row := listed{PID: jvm.PID}
		if errors.Is(jvm.Err, discover.ErrNoCounters) && jvm.Age() <= discover.StartUp/2 {
			continue
		} else if jvm.Err != nil {
			row.Error = new(jvm.Err.Error())
		} else if name, arguments := jvm.Main(); commandLines {
			row = listed{
				jvm.PID, &name, &arguments, new(jvm.Text("java.rt.vmArgs")), new(jvm.Text("java.rt.vmFlags")), nil,
			}
		} else {
			row.Main = &name
		}
		rows = append(rows, row)
	}
	return output.WriteEach(w, rows)
}
