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
