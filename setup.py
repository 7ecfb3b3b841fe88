from pathlib import Path

from setuptools import find_packages, setup


def files(pattern: str) -> list[str]:
    return sorted(str(path) for path in Path().glob(pattern))


setup(
    name="usv_control",
    version="0.2.4",
    description="Path following and station keeping for unmanned surface vessels, on ROS 2",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=["usv_control*", "hil*"]),
    package_data={
        "usv_control": [
            "py.typed",
            "analysis/report/page.*",
            "nodes/*.xml",
            "share/models/*.*",
            "share/params/*.yaml",
            "share/params/*/*.yaml",
        ],
        "hil": ["*.yaml", "bench/*/*.yaml", "bench/stand_in/*.py"],
    },
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/usv_control"]),
        ("share/usv_control", ["package.xml"]),
        ("share/usv_control/launch", files("launch/*.launch.py")),
        ("share/usv_control/rviz", files("rviz/*.rviz")),
        ("lib/usv_control", files("resource/nodes/*")),
    ],
    install_requires=[
        "crc>=7.0",
        "mcap>=1.6,<2",
        "numpy>=1.26",
        "onnxruntime>=1.17",
        "pydantic>=2.7",
        "pymap3d>=3.0",
        "pyserial>=3.5",
        "PyYAML>=6.0",
        "rich>=13",
        "shapely>=2.0",
        "typer>=0.12",
        "zstandard>=0.20",
    ],
    extras_require={
        "ros": [
            "ros-rclpy[fastrtps]==7.1.6",
            "ros-diagnostic-msgs",
            "ros-nav-msgs",
            "ros-sensor-msgs",
            "ros-std-srvs",
            "ros-visualization-msgs",
        ],
        "plot": ["matplotlib>=3.6"],
        "study": ["cma>=3.3", "joblib>=1.4", "numba>=0.59", "ruamel.yaml>=0.18", "scipy>=1.11"],
        "train": [
            "usv_control[study]",
            "gymnasium>=1.0",
            "onnx>=1.16",
            "onnxscript",
            "stable-baselines3>=2.4",
            "torch>=2.5",
        ],
        "cluster": ["distributed"],
        "test": [
            "distributed",
            "hypothesis",
            "pynmeagps>=1.2",
            "pytest>=7.4",
            "pytest-xdist>=3",
            "rosbags",
            "selenium>=4.20",
            "setuptools>=70.1",
        ],
        "lint": ["import-linter", "mypy", "ruff", "types-PyYAML"],
    },
    entry_points={
        "console_scripts": [
            "usv = usv_control.cli.main:main",
            "usv-hil = hil.main:main",
            "usv-node = usv_control.nodes.main:main",
        ],
    },
)
