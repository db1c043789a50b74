package footprint

import (
	"bytes"
	"fmt"

	"govm/attach/resident"
	"govm/tools/finding"
	"govm/tools/output"
)

// Report is a look as users see it. Its JSON names are documented.
type Report struct {
	Resident    uint64  `json:"resident_bytes"`
	Limit       *uint64 `json:"limit_bytes"`
	Parts       []Share `json:"parts"`
	Descriptors int     `json:"descriptors"`
}

// Share has no sizes if the part cannot be told from the C heap.
type Share struct {
	Part     string  `json:"part"`
	Resident *uint64 `json:"resident_bytes"`
	Reserved *uint64 `json:"reserved_bytes"`
}

// Report is nil if the look has nothing on memory.
func (l *Look) Report() *Report {
	if l.Memory == nil {
		return nil
	}
	r := &Report{Resident: l.Memory.Total().Resident, Limit: output.Optional(l.Limit), Descriptors: len(l.Descriptors)}
	for _, part := range resident.Parts() {
		share := Share{Part: string(part)}
		if size, found := l.Memory[part]; found {
			share.Resident, share.Reserved = &size.Resident, &size.Reserved
		}
		r.Parts = append(r.Parts, share)
	}
	return r
}

// Write prints one look, and what it alone shows to be wrong.
func (l *Look) Write(w *output.Writer, pid int) error {
	looks, r := []Look{*l}, l.Report()
	findings := output.List(append(DescriptorFindings(looks, nil), MemoryFindings(looks, nil)...))
	if w.Format != output.Plain {
		return w.Write(struct {
			PID int `json:"pid"`
			*Report
			Findings []finding.Finding `json:"findings"`
		}{pid, r, findings}, output.TableOf("", r.Parts).With("pid", pid), output.TableOf("Findings", findings))
	}
	var b bytes.Buffer
	fmt.Fprintf(&b, "%10s %10s  %s\n", "resident", "reserved", "part")
	row := func(size resident.Size, name string) {
		fmt.Fprintf(&b, "%10s %10s  %s\n", output.Bytes(size.Resident), output.Bytes(size.Reserved), name)
	}
	for _, part := range resident.Parts() {
		if size, found := l.Memory[part]; found {
			row(size, l.nameOf(part))
		}
	}
	row(l.Memory.Total(), "in all, "+l.limitText())
	fmt.Fprintf(&b, "\n%d of %d descriptors are open.\n\n", r.Descriptors, l.DescriptorLimit)
	finding.Print(&b, findings)
	return w.Print(&b)
}
