# The launch tests under a real ROS 2 install. `.ci/run` has all the other checks.
name: ROS

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  jazzy:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    container:
      image: ros:jazzy-ros-base
      options: --cap-add SYS_NICE
    steps:
      - uses: actions/checkout@v4
        with:
          path: src/usv_control
      - run: src/usv_control/.ci/colcon-test
        env:
          USV_MUST_RUN: sim

  # Set the repository variable VRX_IMAGE to an image of yours that has vrx_gz, and VRX_SETUP to the
  # setup.bash in it that makes vrx_gz visible.
  vrx:
    if: vars.VRX_IMAGE != ''
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    container:
      image: ${{ vars.VRX_IMAGE }}
      options: --cap-add SYS_NICE --user root
    steps:
      - uses: actions/checkout@v4
        with:
          path: src/usv_control
      - run: src/usv_control/.ci/colcon-test
        env:
          ROS_SETUP: ${{ vars.VRX_SETUP }}
          USV_MUST_RUN: sim,vrx
