package policy

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
)

// blockImages refuses a new image if a line of the variable "text" matches one of the regular expressions.
func blockImages(code, which, text string, patterns []string) template {
	t := template{
		code: code, refuses: "bringing in " + which, rules: onWorkloads(stores, allWorkloads),
		variables: append(slices.Clip(newImages), admissionv1.Variable{Name: "text", Expression: text}),
	}
	var matches []string
	longest := 0
	for i, group := range groupPatterns(patterns) {
		name, pattern := fmt.Sprint("matches", i), anyLine(group)
		t.variables = append(t.variables, admissionv1.Variable{Name: name, Expression: "variables.text.matches(" + quote(pattern) + ")"})
		matches, longest = append(matches, "variables."+name), max(longest, len(pattern))
	}
	t.plainlyAllowed = bringsNoImageBut(func(image string) string {
		// An image can be spelt in many ways, so only a tag is matched here. A long pattern would take long to compile.
		if text != imageLines || len(anyLine(patterns)) > maxQuickPattern {
			return "false"
		}
		return "size(" + image + ") <= 500 && !" + image + ".matches(" + quote(anyLine(patterns)) + ")"
	})
	t.tooLarge = allOf("!variables.sameImages", anyOf(
		"variables.largePods", "variables.manyImages", fmt.Sprintf("size(variables.text) > %d", maxTextTimesPattern/max(longest, 1))))
	t.forbidden = anyOf(
		swapsPods,
		allOf(isResource(cnpgGroup, "clusters"), isUpdate, differs("spec.imageCatalogRef")),
		allOf("!variables.sameImages", "size(variables.newImages) > 0", anyOf(matches...)),
	)
	return t
}

// bringsNoImageBut is true for an update of an ordinary workload in which each image is as it was, or is harmless.
func bringsNoImageBut(harmless func(image string) string) string {
	return allOf(isUpdate, isAppsKind("deployments", "statefulsets", "daemonsets"), annotation("object", rollbackAnnotation)+` == ""`,
		`[`+field("dyn(object)", inTemplate)+`.orValue({})].all(pod, !`+mayHave("pod.?volumes.orValue([])", 100, "v", "has(v.image)")+` &&
[`+containers+`].all(all, size(all) <= 20 && all.all(c, has(c.image) && (`+harmless("c.image")+` ||
[`+field("dyn(oldObject)", inTemplate+".containers")+`.orValue([])].all(old, size(old) <= 20 && old.exists(o, o.?image.orValue("") == c.image))))))`)
}

const (
	maxQuickPattern = 500
	// A match costs a fortieth of the text's length times the pattern's. One expression may cost a million.
	maxTextTimesPattern = 36_000_000
	// All expressions of a policy together may cost ten million.
	maxPatternGroups = 6
)

// groupPatterns spreads long lists of patterns over several expressions, each of which has its own cost limit.
func groupPatterns(patterns []string) [][]string {
	length := len(strings.Join(patterns, ""))
	groups := min(1+length/500, maxPatternGroups)
	return slices.Collect(slices.Chunk(patterns, max(1, (len(patterns)+groups-1)/groups)))
}

func anyLine(patterns []string) string { return "(?m)^(" + strings.Join(patterns, "|") + ")$" }

// newImages defines the variable of that name: the images that a write adds to a workload. The variables before
// it are lists of two, for the new object and the old one. Do not read past largePods or manyImages if they are true.
var newImages = []admissionv1.Variable{
	{Name: "podHolders", Expression: "[dyn(object), dyn(oldObject)].map(side, " + podHolders() + ")"},
	{Name: "pods", Expression: "variables.podHolders.map(holders, holders.map(holder, " + podIn("holder", allWorkloads) + "))"},
	{Name: "largePods", Expression: "variables.podHolders.exists(holders, size(holders) > 500) ||\n" +
		"variables.pods.exists(pods, pods.map(pod, size(" + containers + ") + size(pod.?volumes.orValue([]))).sum() > 5000)"},
	{Name: "podImages", Expression: "variables.pods.map(pods, pods.map(pod, " + containers + ".filter(c, has(c.image)).map(c, string(c.image)) +\n" +
		"pod.?volumes.orValue([]).filter(v, v.?image.?reference.hasValue()).map(v, string(v.image.reference))))"},
	{Name: "sameImages", Expression: choose("variables.podImages[0] == variables.podImages[1]",
		branch{"variables.largePods", allOf(isUpdate, "!"+differs("spec", "template"))})},
	{Name: "manyImages", Expression: `variables.podImages.exists(pods, pods.map(images, size(images)).sum() > 500 ||
pods.map(images, images.map(image, size(image)).sum()).sum() > 50000)`},
	{Name: "images", Expression: `variables.podImages.map(pods, pods.map(images, images.join("\n")).join("\n").split("\n"))`},
	{Name: "newImages", Expression: `variables.images[0].filter(image, image != "" && !(image in variables.images[1]))`},
}

// podHolders returns the parts of "side" that have one pod spec each.
func podHolders() string {
	branches := []branch{
		{"side == null", "dyn([])"},
		{"request.resource.group == " + quote(cnpgGroup), `dyn([{"spec": {"template": {"spec": {"containers": [{"image": side.?spec.?imageName.orValue("")}]}}}}])`},
	}
	for _, w := range allWorkloads {
		if w.each != "" {
			branches = append(branches, branch{w.is(), field("side", w.each) + ".orValue([])"})
		}
	}
	return choose("dyn([side])", branches...)
}

const imageLines = `variables.newImages.join("\n")`

// imageSpellings has a line for each way to write each new image, so that a glob matches an image however either
// is written. A container runtime reads "nginx" as "docker.io/library/nginx:latest", and ignores the case of a host.
const imageSpellings = `variables.newImages.map(image,
  [image.find("^([^/]*[.:A-Z][^/]*|localhost)/")].map(written,
  [written.lowerAscii().replace(":443/", "/")].map(host,
  [host in ["", "docker.io/", "index.docker.io/", "registry-1.docker.io/"]].map(onHub,
  [image.substring(size(written))].map(long, onHub && long.matches("^library/[^/]+$") ? long.substring(8) : long).map(path,
  [path.split("@")[0]].map(tagged,
    (tagged != path ? [path, tagged] : !path.contains(":") ? [path, path + ":latest"] :
      path.endsWith(":latest") ? [path, path.substring(0, size(path) - 7)] : [path]).map(name,
    (!onHub ? [host] : tagged.contains("/") ? ["", "docker.io/", "index.docker.io/"] :
      ["", "library/", "docker.io/", "docker.io/library/", "index.docker.io/library/"]).map(prefix, prefix + name).join("\n")
    ).join("\n") + (written == host && !onHub ? "" : "\n" + image)
  )[0])[0])[0])[0])[0]).join("\n")`

// globPatterns returns a regular expression for each glob. A wildcard also matches slashes.
func globPatterns(globs []string) []string {
	wildcards := strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".")
	patterns := make([]string, len(globs))
	for i, glob := range globs {
		patterns[i] = wildcards.Replace(regexp.QuoteMeta(glob))
	}
	return patterns
}

// tagPatterns returns regular expressions for an image reference with one of the tags.
// They cannot mistake a registry's port for a tag, because a slash follows the port and a tag contains no slash.
func tagPatterns(tags []string) []string {
	var patterns []string
	for _, tag := range tags {
		patterns = append(patterns, `[^@\n]*:`+regexp.QuoteMeta(tag)+`(@.*)?`)
	}
	if slices.Contains(tags, "latest") {
		patterns = append(patterns, `([^@\n]*/)?[^:@/\n]+`) // An image with no tag and no digest counts as latest.
	}
	return patterns
}
