package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAReleaseIsForEveryPlatformOrForTheOneThatIsNamed(t *testing.T) {
	all, err := release{}.chosenFrom(clusterPlatforms)
	require.NoError(t, err)
	assert.Equal(t, []platform{{"linux", "amd64"}, {"linux", "arm64"}}, all)

	one, err := release{only: "darwin/arm64"}.chosenFrom(pluginPlatforms)
	require.NoError(t, err)
	assert.Equal(t, []platform{{"darwin", "arm64"}}, one)

	assert.EqualError(t, release{only: "darwin/arm64"}.images(), `PLATFORM must be one of [linux/amd64 linux/arm64], not "darwin/arm64"`)
}
