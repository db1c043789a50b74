package file

import (
	"os"
	"strings"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

// mount is the device, directory, type and options on a line of a mount table.
type mount [4]string

// mountTable stands for the C stream over a mount table.
type mountTable struct{ whole, unread string }

const mountClass = "sun/nio/fs/UnixMountEntry"

var (
	mountTables sys.Handles[mountTable]
	mountFields = [len(mount{})]env.RefField{
		{Class: mountClass, Name: "name"}, {Class: mountClass, Name: "dir"},
		{Class: mountClass, Name: "fstype"}, {Class: mountClass, Name: "opts"},
	}
)

func (table *mountTable) nextLine() (line string) {
	line, table.unread, _ = strings.Cut(table.unread, "\n")
	return line
}

func (table *mountTable) next() (m mount, found bool) {
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`, `\\`, `\`)
	for table.unread != "" {
		fields := strings.FieldsFunc(table.nextLine(), func(r rune) bool { return r == ' ' || r == '\t' })
		if len(fields) > 0 && fields[0][0] != '#' {
			for i := range min(len(m), len(fields)) {
				m[i] = unescape.Replace(fields[i])
			}
			return m, true
		}
	}
	return m, false
}

func linuxDispatcher(m env.Methods) {
	m.Empty("init()V")
	m.Add("setmntent0(JJ)J", func(t *env.Thread, a env.Args) env.Value {
		path := sys.CString(a.Long(0))
		content, err := sys.Retry(t, func() ([]byte, error) { return os.ReadFile(path) })
		checkUnix(t, err)
		whole := string(content)
		return env.Long(mountTables.Add(&mountTable{whole, whole}))
	})
	m.Add("getmntent0(JL"+mountClass+";JI)I", func(t *env.Thread, a env.Args) env.Value {
		entry, found := mountTables.Get(a.Long(0)).next()
		if !found {
			return env.Int(-1)
		}
		for i, value := range entry {
			mountFields[i].Assign(t, a.Handle(1), t.NewBytes([]byte(value)))
		}
		return env.Int(0)
	})
	m.Add("endmntent(J)V", func(_ *env.Thread, a env.Args) env.Value {
		mountTables.Remove(a.Long(0))
		return env.Void
	})
}

// addLineCalls adds the calls with which the library measures a mount table's lines before it reads them.
func addLineCalls(m env.Methods) {
	m.Add("getlinelen(J)I", func(_ *env.Thread, a env.Args) env.Value {
		if table := mountTables.Get(a.Long(0)); table.unread != "" {
			return env.Int(len(table.nextLine()) + 1)
		}
		return env.Int(-1)
	})
	m.Add("rewind(J)V", func(_ *env.Thread, a env.Args) env.Value {
		table := mountTables.Get(a.Long(0))
		table.unread = table.whole
		return env.Void
	})
}
