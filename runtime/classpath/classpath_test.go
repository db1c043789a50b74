package classpath_test

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"govm/internal/must"
	"govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
	"govm/runtime/classpath"
)

func TestImage(t *testing.T) {
	image := classtest.Image()
	for pkg, want := range map[string]string{
		"java/lang": "java.base", "java/sql": "java.sql", "java": "", "no/such": "", "": "",
	} {
		if got := image.ModuleOf(pkg); got != want {
			t.Errorf("ModuleOf(%q) = %q, want %q", pkg, got, want)
		}
	}
	count := 0
	for module, path := range image.Resources() {
		count++
		if must.Get(image.Find(module, path)) == nil {
			t.Errorf("no %s in %s", path, module)
		}
		if must.Get(image.Find(module, path+"x")) != nil || must.Get(image.Find("x", path)) != nil {
			t.Errorf("a near miss of %s was found", path)
		}
	}
	object := must.Get(image.Find("java.base", "java/lang/Object.class"))
	if file := must.Get(classfile.Parse(object, classfile.Options{})); file.Name != classfile.Object || count < 20000 {
		t.Errorf("found %s among %d resources", file.Name, count)
	}
}

func TestCompressedImages(t *testing.T) {
	plain := classtest.Image()
	for _, level := range []string{"1", "2"} {
		t.Run(level, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(t.TempDir(), "jre")
			classtest.Run(t, "jlink", "-J-XX:TieredStopAtLevel=1", "--add-modules=java.base",
				"--compress="+level+":filter=**/java/util/**", "--output", dir)
			image, count := must.Get(classpath.OpenImage(filepath.Join(dir, "lib", "modules"))), 0
			for module, path := range image.Resources() {
				if !strings.HasPrefix(path, "java/util/") {
					continue
				}
				count++
				if !bytes.Equal(must.Get(image.Find(module, path)), must.Get(plain.Find(module, path))) {
					t.Errorf("%s differs", path)
				}
			}
			stored := bytes.Contains(image.Bytes(), must.Get(plain.Find("java.base", "java/util/List.class")))
			if count < 1000 || stored {
				t.Errorf("%d resources; stored as they are: %v", count, stored)
			}
		})
	}
}

func write(t *testing.T, path string, data []byte) string {
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestDamagedImagesAreRefused(t *testing.T) {
	for _, data := range [][]byte{nil, make([]byte, 100), classtest.Image().Bytes()[:1000]} {
		if _, err := classpath.OpenImage(write(t, filepath.Join(t.TempDir(), "modules"), data)); err == nil {
			t.Errorf("opened an image of %d bytes", len(data))
		}
	}
}

func TestPath(t *testing.T) {
	dir := t.TempDir()
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	files := fstest.MapFS{"A.class": {Data: []byte("jar")}, "p/B.class": {Data: []byte("b")}, "empty": {}}
	if w.AddFS(files) != nil || w.Close() != nil {
		t.Fatal("cannot write the jar")
	}
	jar := write(t, filepath.Join(dir, "my lib.jar"), archive.Bytes())
	broken := write(t, filepath.Join(dir, "broken.jar"), []byte("PK"))
	write(t, filepath.Join(dir, "A.class"), []byte("folder"))
	path := classpath.NewPath([]string{filepath.Join(dir, "missing"), dir, jar})
	var group sync.WaitGroup
	for name, want := range map[string][2]string{
		"A.class": {"folder", dir}, "p/B.class": {"b", jar}, "empty": {"", jar},
		"C.class": {}, "A.class/x": {}, "../" + filepath.Base(dir) + "/A.class": {},
	} {
		group.Go(func() {
			data, source, err := path.Find(name)
			if err != nil || string(data) != want[0] || source != want[1] || (data == nil) != (source == "") {
				t.Errorf("Find(%q) = %q, %q, %v", name, data, source, err)
			}
		})
	}
	group.Wait()

	path = classpath.NewPath([]string{broken, jar})
	if _, source, err := path.Find("A.class"); source != jar || err != nil {
		t.Errorf("a broken jar hid the next: %v", err)
	}
	if _, _, err := path.Find("C.class"); err == nil || !strings.Contains(err.Error(), broken) {
		t.Errorf("got %v, want an error that names the broken jar", err)
	}
}

func TestAHugeEntryIsNotUnpacked(t *testing.T) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	header := &zip.FileHeader{Name: "A.class", Method: zip.Deflate, UncompressedSize64: 1 << 30}
	if _, err := w.CreateRaw(header); err != nil || w.Close() != nil {
		t.Fatal("cannot write the jar")
	}
	jar := write(t, filepath.Join(t.TempDir(), "a.jar"), archive.Bytes())
	_, _, err := classpath.NewPath([]string{jar}).Find("A.class")
	if err == nil || !strings.Contains(err.Error(), "more than 256 MB") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkFind(b *testing.B) {
	image := classtest.Image()
	b.ReportAllocs()
	for b.Loop() {
		must.Get(image.Find(image.ModuleOf("java/util/concurrent"), "java/util/concurrent/ConcurrentHashMap.class"))
	}
}
