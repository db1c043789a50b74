package flame

import (
	"encoding/xml"
	"html"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"govm/internal/must"
	"govm/tools/page/pagetest"
	"govm/tools/profile"
	"govm/tools/profile/profiletest"
)

func TestTheControlsInChromium(t *testing.T) {
	p := profiletest.New(profile.CPU, 6, 4)
	p.Names[p.Name("r")] = "</script>"
	pg, path := Page(p, profiletest.New(profile.CPU, 1, 3)), t.TempDir()+"/flame.html"
	pg.Script(`
		const get = (id) => document.getElementById(id), seen = [];
		const set = (id, name, value) => { get(id)[name] = value; get(id).dispatchEvent(new Event("input")); };
		const look = () => seen.push([...get("flame").children].map((box) =>
			box.textContent + "=" + Math.round(100 * box.offsetWidth / get("flame").offsetWidth)).join(" "));
		look();
		seen.push(get("flame").querySelector(".grown").title);
		set("search", "value", "work"); seen.push(get("matched").textContent);
		get("flame").querySelector(".match").click(); look();
		set("before", "checked", true); look(); set("before", "checked", false);
		set("from", "value", 5); set("to", "value", 7); look();
		set("reversed", "checked", true); set("thread", "value", 1); look();
		seen.push(get("thread").selectedOptions[0].text);
		document.title = seen.join("|");`)
	must.Succeed(pg.WriteFile(path))
	_, title, _ := strings.Cut(pagetest.DOM(t, path), "<title>")
	title, _, _ = strings.Cut(title, "</title>")
	if diff := cmp.Diff([]string{
		"[all]=100 App.run=100 App.<b>work=60 App.read=40 App.<b>work=60",
		"App.<b>work: 60.0%, 60 ms, before 25.0%",
		"60.0% matches",
		"[all]=100 App.run=100 App.<b>work=100 App.<b>work=100",
		"[all]=100 App.run=100 App.<b>work=25 App.read=75 App.<b>work=25",
		"[all]=100 App.run=100 App.<b>work=50 App.read=50 App.<b>work=50",
		"[all]=100 App.read=100 App.run=100",
		"</script> (40 ms)",
	}, strings.Split(html.UnescapeString(title), "|")); diff != "" {
		t.Error(diff)
	}
}

func TestThePictureIsXML(t *testing.T) {
	var picture struct {
		Titles []string `xml:"g>title"`
	}
	must.Succeed(xml.Unmarshal(SVG(profiletest.New(profile.CPU, 6, 4), nil), &picture))
	if diff := cmp.Diff([]string{
		"[all]: 100.0%, 0.10 s", "App.run: 100.0%, 0.10 s", "App.<b>work: 60.0%, 0.06 s", "App.<b>work: 60.0%, 0.06 s",
		"App.read: 40.0%, 0.04 s",
	}, picture.Titles); diff != "" {
		t.Error(diff)
	}
}
