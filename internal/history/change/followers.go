package change

import (
	"cmp"
	"regexp"
	"slices"
)

// followers lists the fields that Kubernetes or kubectl sets, defaults or clears when another field changes.
// Both patterns match the kind, a space and the path.
var followers = []struct{ leader, follower *regexp.Regexp }{
	{field(`Service spec\.type`), field(`Service spec\.(?:ports|clusterIP|ipFamilyPolicy|externalName|(?:ex|in)ternalTrafficPolicy|allocateLoadBalancerNodePorts|loadBalancerClass)`)},
	{field(`Service spec\.externalIPs`), field(`Service spec\.externalTrafficPolicy`)},
	{field(`Service spec\.sessionAffinity`), field(`Service spec\.sessionAffinityConfig.*`)},
	{field(`\w+ spec\.(?:s|updateS)trategy\.type`), field(`\w+ spec\.(?:s|updateS)trategy\.rollingUpdate.*`)},
	{field(container + `\.image`), field(container + `\.imagePullPolicy`)},
	{field(template + `\.spec\.serviceAccountName`), field(template + `\.spec\.serviceAccount`)},
	{field(`NetworkPolicy spec\.egress`), field(`NetworkPolicy spec\.policyTypes`)},
	{field(`\w+ (?:spec|data|binaryData)\b.*`), field(`\w+ metadata\.annotations\[kubernetes\.io/change-cause\]`)},
}

// followLeaders gives each finding of one object that came along with another the class and the severity of that other,
// and its author if it has none.
func followLeaders(kind string, findings []finding) {
	for _, pair := range followers {
		leader := slices.IndexFunc(findings, func(f finding) bool { return pair.leader.MatchString(kind + " " + f.Field) })
		for i := range findings {
			if f := &findings[i]; leader >= 0 && pair.follower.MatchString(kind+" "+f.Field) {
				f.class, f.severity, f.follower = findings[leader].class, findings[leader].severity, true
				f.author.User = cmp.Or(f.author.User, findings[leader].author.User)
			}
		}
	}
}
