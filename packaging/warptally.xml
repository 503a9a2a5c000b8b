<?xml version="1.0" encoding="UTF-8"?>
<!-- The formats that WarpTally reads and that desktops do not know by themselves. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-npy">
    <comment>NumPy array</comment>
    <magic><match type="string" offset="0" value="\x93NUMPY"/></magic>
    <glob pattern="*.npy"/>
  </mime-type>
  <mime-type type="application/x-npz">
    <comment>NumPy archive</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.npz"/>
  </mime-type>
  <mime-type type="application/x-safetensors">
    <comment>Safetensors file</comment>
    <glob pattern="*.safetensors"/>
  </mime-type>
  <mime-type type="application/x-pytorch">
    <comment>PyTorch checkpoint</comment>
    <glob pattern="*.pt"/>
    <glob pattern="*.ckpt"/>
  </mime-type>
  <mime-type type="application/x-model-index">
    <comment>Index of a sharded model</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.safetensors.index.json"/>
    <glob pattern="*.bin.index.json"/>
  </mime-type>
  <mime-type type="application/x-gguf">
    <comment>GGUF model</comment>
    <magic><match type="string" offset="0" value="GGUF"/></magic>
    <glob pattern="*.gguf"/>
  </mime-type>
  <mime-type type="application/x-zarr">
    <comment>Metadata of a Zarr store</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="zarr.json"/>
    <glob pattern=".zarray"/>
    <glob pattern=".zgroup"/>
  </mime-type>
  <mime-type type="application/x-nifti">
    <comment>NIfTI volume</comment>
    <glob pattern="*.nii"/>
    <glob pattern="*.nii.gz"/>
  </mime-type>
  <mime-type type="application/x-mrc">
    <comment>MRC or CCP4 map</comment>
    <magic><match type="string" offset="208" value="MAP "/></magic>
    <glob pattern="*.mrc"/>
    <glob pattern="*.mrcs"/>
    <glob pattern="*.ccp4"/>
  </mime-type>
  <mime-type type="image/x-portable-arbitrarymap">
    <comment>PAM image</comment>
    <magic><match type="string" offset="0" value="P7\n"/></magic>
    <glob pattern="*.pam"/>
  </mime-type>
  <mime-type type="image/x-pfm">
    <comment>Portable float map</comment>
    <magic>
      <match type="string" offset="0" value="PF\n"/>
      <match type="string" offset="0" value="Pf\n"/>
    </magic>
    <glob pattern="*.pfm"/>
  </mime-type>
</mime-info>
