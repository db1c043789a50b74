package file

import (
	"slices"
	"strings"
	"testing"
)

func parseMounts(text string) (mounts []mount) {
	table := mountTable{unread: text}
	for m, found := table.next(); found; m, found = table.next() {
		mounts = append(mounts, m)
	}
	return mounts
}

func TestMountTable(t *testing.T) {
	got := parseMounts("# comment\n\n/dev/sda1  /media/My\\040Disk\text4 rw,relatime 0 0\nproc /proc")
	want := []mount{{"/dev/sda1", "/media/My Disk", "ext4", "rw,relatime"}, {"proc", "/proc"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzMountPointsSurviveEscaping(f *testing.F) {
	f.Add("a b\\040\n\t")
	escape := strings.NewReplacer(" ", `\040`, "\t", `\011`, "\n", `\012`, `\`, `\134`)
	f.Fuzz(func(t *testing.T, name string) {
		got := parseMounts("none /" + escape.Replace(name) + " tmpfs rw 0 0\n")
		if want := []mount{{"none", "/" + name, "tmpfs", "rw"}}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
